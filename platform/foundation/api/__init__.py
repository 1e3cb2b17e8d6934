"""The conventions that every endpoint shares; docs/api.md states them for partners.

An endpoint subclasses `endpoints.Endpoint`, names its `scope`, reads its body with `bodies.parse`, and
describes itself with `extend_schema`. It fails by raising: `errors` gives every failure the same shape.
"""
