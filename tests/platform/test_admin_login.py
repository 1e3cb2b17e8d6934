def test_operator_signs_in_with_a_browser(page, admin_user):
    page.goto("/admin/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", "password")
    page.click("[type=submit]")
    page.wait_for_url("**/admin/")
    assert page.get_by_role("link", name="Users").count() > 0
