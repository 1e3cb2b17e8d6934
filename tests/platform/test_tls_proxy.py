import os

from benchmarks.sites import Site

ADDRESS = "https://homes.example.org"
CHECK = ["check", "--deploy", "--fail-level=WARNING"]


def test_deployment_check_is_clean_with_an_https_address_and_only_then(tmp_path):
    assert "no issues (2 silenced)" in Site(tmp_path / "site", HEREABOUTS_URL=ADDRESS).run(*CHECK)
    assert "security.W008" in Site(tmp_path / "site").attempt(*CHECK).stderr


def test_pages_are_served_only_for_what_reached_the_proxy_over_tls(tmp_path, transactional_db):
    outside = {"DATABASE_URL": os.environ["DATABASE_URL"], "HEREABOUTS_URL": ADDRESS}
    site = Site(tmp_path / "site", HEREABOUTS_WEB_WORKERS="1", **outside)
    with site.running("web"):
        plain, secure = (
            site.get(
                "/admin/login/",
                headers={"Host": "homes.example.org", "X-Forwarded-Proto": scheme},
                allow_redirects=False,
            )
            for scheme in ("http", "https")
        )
    assert (plain.status_code, plain.headers["Location"]) == (301, f"{ADDRESS}/admin/login/")
    assert (secure.status_code, secure.headers["Strict-Transport-Security"]) == (200, "max-age=31536000")
    assert "; Secure" in secure.headers["Set-Cookie"]
