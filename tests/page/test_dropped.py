"""Files that are dropped on the page, and the questions that they leave."""

from tests.page.records import YEAR, rain_csv
from tests.report.stations import station_csv

DAYS = "date,value\n" + "".join(f"2024-01-{day:02},{day % 5}\n" for day in range(1, 29))


def sites(reader):
    return reader.page.locator("#site option").all_text_contents()


def test_answers_outlast_a_change_of_language(visit):
    reader = visit(refusals=2).arrive("#start").upload({"gauge.csv": DAYS})
    assert not reader.page.is_visible("#view")
    reader.page.select_option(".questions select", "rain")
    reader.choose("language", "id")
    assert reader.page.get_by_label("Variabel apa isi tabel ini?").input_value() == "rain"
    assert reader.press("Baca dengan jawaban ini").row("Curah hujan (mm)", "#reading")[:4] == [
        *("1 Jan 2024", "28 Jan 2024", "hari", "100%")
    ]
    assert reader.text(":focus") == "Yang terbaca"
    assert "minimal dua tahun" in reader.open("year").text()


def test_questions_can_be_left_unanswered(visit):
    reader = visit(refusals=1).arrive("#start").upload({"gauge.csv": DAYS})
    assert reader.open("models").page.is_visible("#view")
    assert reader.open("start").press("Cancel").page.is_visible("#view")


def test_one_of_two_alternatives_is_enough_and_coordinates_can_be_added(visit):
    reader = visit(refusals=1).arrive("#start").upload({"hujan.csv": rain_csv("Kediri", "Blitar")})
    assert "Answer this one too" in reader.press("Read with these answers").page.inner_text(".questions")
    reader.page.get_by_label("If each column is a site").select_option("rain")
    assert sites(reader.press("Read with these answers")) == ["Kediri", "Blitar"]
    reader.upload({"pos.csv": "site,latitude,longitude\nKediri,-7.82,112.01\nBlitar,-8.1,112.17"})
    assert reader.page.input_value("#longitude") == "112.01"
    reader.enter("site-name", "Pos Kediri").press("Rename")
    assert (sites(reader), reader.page.input_value("#latitude")) == (["Pos Kediri", "Blitar"], "-7.82")
    assert "7.82°S, 112.01°E" in reader.open("year").text(".subject")
    assert "Blitar" in reader.click('#map [data-site="Blitar"]').text(".subject")


def test_a_table_of_coordinates_finds_the_only_site_by_its_new_name(visit):
    reader = visit().arrive("#start").upload({"export.csv": rain_csv("rain")})
    reader.enter("site-name", "Blitar").press("Rename")
    reader.upload({"pos.csv": "site,latitude,longitude\nKediri,-7.82,112.01\nBlitar,-8.1,112.17"})
    assert reader.page.input_value("#latitude") == "-8.1"


def test_what_is_not_data_is_passed_over_and_a_bad_file_loses_nothing(visit):
    folder = {"farm.csv": station_csv(), "scan.pdf": "%PDF-1.4", "gauge.JPG": "\xff", "Thumbs.db": "\0"}
    reader = visit(refusals=1).arrive("#start").upload(folder)
    assert "Not a data file, so it was not read. scan.pdf, gauge.JPG, Thumbs.db" in reader.text("#quality")
    assert "notes.csv" in reader.upload({"notes.csv": "nothing of use"}).text("#unread")
    assert "The record of farm" in reader.press("Remove notes.csv").page.inner_text("#view")
    assert "synthetic" in reader.press("Remove all").text()


def test_the_record_has_totals_and_shows_what_was_left_out(visit):
    def rain(day, _):
        return 0 if day.year in (YEAR - 5, YEAR - 4) else 50 + day.toordinal() % 7

    text = rain_csv("rain", change=rain)
    reader = visit().arrive("#start").upload({"gauge.csv": text})
    assert reader.page.locator(".legend li").all_text_contents() == ["Left out as implausible"]
    last_year = sum(float(line.partition(",")[2]) for line in text.splitlines()[-36:])
    assert reader.row(str(YEAR - 1)) == [f"{last_year:,.0f}", "0"]
    assert reader.unfold("settings").click("#keep_implausible").page.locator(".legend").count() == 0


def test_a_slow_first_drop_does_not_replace_a_second(visit):
    reader, held = visit().arrive("#start"), []
    reader.page.route("**/read?*", lambda route: route.continue_() if held else held.append(route))
    reader.drop("first.csv", station_csv("first")).drop("second.csv", station_csv("second")).settle()
    assert held[0].request.failure
    assert sites(reader) == ["first", "second"]
    assert "The record of second" in reader.text()
