"""What is typed is what is used, and the page keeps its place."""

import time

import dasarian
from tests.page.conftest import serving
from tests.report.stations import station_csv


def test_an_et0_is_read_as_typed_and_stays_with_its_site(visit):
    reader = visit().arrive("#crops?model=demo-network").click("#map > summary").unfold("field")

    def sent(text):
        with reader.page.expect_request("**/views/season*") as asked:
            reader.enter("et0", text)
        return asked.value.post_data_json["et0"]

    assert sent("4,4,4,4,3.5,3,3,3,4,4,4,4") == [4, 4, 4, 4, 3.5, 3, 3, 3, 4, 4, 4, 4]
    assert sent("4 4 4 4 3,5 3 3 3 4 4 4 4,5") == [4, 4, 4, 4, 3.5, 3, 3, 3, 4, 4, 4, 4.5]
    assert sent(".5") == [0.5] * 12
    for text, reason in {
        "-4": "-4 is out of range",
        "4 5": "There are 2 numbers",
        "4x": "“4x” is not a number",
    }.items():
        assert reason in reader.enter("et0", text).text("#problem")
        assert (reader.text(), reader.page.get_attribute("#et0", "aria-invalid")) == ("", "true")
    assert sent("3,5") == [3.5] * 12
    with reader.page.expect_request("**/views/season*") as asked:
        reader.choose("site", "synthetic-north")
    assert "et0" not in asked.value.post_data_json
    assert reader.choose("site", "synthetic-east").page.input_value("#et0") == "3,5"


def test_the_first_click_on_bulletin_has_what_was_just_typed(visit):
    reader = visit().arrive("#crops").unfold("field")
    assert "can be read in two ways" in reader.enter("water_supply", "1.500").text("#problem")
    reader.page.fill("#water_supply", "777")
    assert "777 mm" in reader.saved("html")


def test_a_reload_and_a_link_come_back_to_the_same_place(visit):
    reader = visit().arrive().choose("source", "model:demo-network").choose("site", "synthetic-south").open("now")
    link, shown = reader.page.url.removeprefix(reader.address), reader.text()
    reader.page.reload()
    assert reader.loaded().text() == visit().arrive(link).text() == shown
    assert "synthetic-south" in shown
    assert not reader.asked
    reader.page.go_back()
    reader.page.wait_for_selector("#to-year[aria-current]")
    assert "names the model gone" in visit().arrive("#year?model=gone").text("#problem")


def test_leaving_with_files_asks(visit):
    reader = visit().arrive("#start").upload({"farm.csv": station_csv()}).open("year")
    reader.page.reload()
    assert "those are not kept" in reader.loaded().text("#problem")
    assert reader.asked == ["beforeunload"]


def test_an_open_page_learns_of_models_and_versions(visit, tmp_path):
    def train(name):
        dasarian.train(dasarian.read(tmp_path / "farm.csv"), name=name, families=["climatology"], artifacts=tmp_path)

    (tmp_path / "farm.csv").write_text(station_csv())
    train("first")
    with serving(artifacts=tmp_path) as address:
        reader = visit(address)
        reader.page.clock.install()
        reader.arrive("#models")
        train("first")
        train("second")
        for _ in range(50):  # The service itself looks at the store only now and then.
            reader.page.clock.fast_forward(30_000)
            reader.page.wait_for_timeout(100)
            if "version 2" in reader.settle().text():
                break
        assert "Model first, version 2" in reader.text()
        assert reader.page.locator("#version option:checked").text_content() == "2 (in use)"
        assert reader.page.locator("#source option").all_text_contents() == ["first", "second"]


def test_the_key_is_asked_for_again_after_escape_and_goes_with_downloads(visit, store):
    with serving(artifacts=store, api_key="open-sesame") as address:
        reader = visit(address, refusals=3)
        reader.page.goto(address)
        reader.page.press("#key[open] input", "Escape")
        assert "needs its key" in reader.settle().text("#problem")
        reader.page.click("#tab-next")
        for key in ("wrong", "open-sesame"):
            reader.page.wait_for_selector("#key-wrong", state="hidden" if key == "wrong" else "visible")
            reader.page.fill("#key input", key)
            reader.page.keyboard.press("Enter")
        reader.page.wait_for_selector("figure")
        reader.page.reload()
        assert reader.loaded().download("csv").suggested_filename.endswith(".csv")
        assert "open-sesame" not in reader.page.evaluate("JSON.stringify(localStorage)")


def test_a_busy_service_is_given_the_time_that_it_asks_for(visit):
    reader, calls = visit(refusals=1), []

    def busy_at_first(route):
        calls.append(time.monotonic())
        route.continue_() if len(calls) > 1 else route.fulfill(status=503, headers={"Retry-After": "1"})

    reader.page.route("**/views/forecast*", busy_at_first)
    assert "Rain (mm a dasarian)" in reader.arrive().text()
    assert calls[1] - calls[0] >= 1
