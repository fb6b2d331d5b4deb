"""The page's own files, which need no browser."""

import re
from importlib.resources import files

import pytest

from dasarian.core.catalogue import catalogue
from dasarian.core.language import Language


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


def test_the_page_is_sent_the_texts_that_its_scripts_use_and_few_others(client):
    scripts = "".join(file.read_text(encoding="utf-8") for file in (files("service") / "page").iterdir())
    sent = client.get("/page/texts-id.json").json()
    used = set(re.findall(r'(?:\bt\(|data-text=|data-label=)"([\w.]+)"', scripts))
    assert len(used) > 80
    assert used - sent.keys() == set()
    assert len(sent) < len(catalogue(Language.INDONESIAN)) / 4
