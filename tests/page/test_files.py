"""The page's own files, which need no browser."""

import pytest


def test_the_page_forbids_inline_and_foreign_content(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert not any(loose in policy for loose in ("unsafe", "*", "http"))


def test_an_unchanged_file_is_not_sent_again(client):
    tag = client.get("/page/main.js").headers["etag"]
    assert client.get("/page/main.js", headers={"If-None-Match": tag}).status_code == 304
    assert client.get("/page/api.js", headers={"If-None-Match": tag}).status_code == 200


@pytest.mark.parametrize("name", ["missing.js", "..%2Fapp.py", "%2E%2E"])
def test_only_the_page_s_files_are_served(client, name):
    assert client.get(f"/page/{name}").status_code == 404
