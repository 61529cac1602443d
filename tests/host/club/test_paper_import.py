"""Tests of the paper import's questions on the club's page, in Chromium."""


def upload_csv(page, csv_text):
    page.goto("paper/")
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": csv_text.encode()}
    page.get_by_label("The file").set_input_files(file)
    press_button(page, "Read the file")


def press_button(page, name):
    """Press the button `name` by keyboard, which the guard against double clicks ignores."""
    with page.expect_navigation():
        page.get_by_role("button", name=name).press("Enter")


def test_undated_columns_take_a_date_or_are_left_out(club, page):
    upload_csv(page, "Navn;5.1.2027;?;Bøde\nAnna;1;20;300\nBo;-1;-20;0")
    page.get_by_label("Date").fill("2027-01-12")
    press_button(page, "Use this date")
    press_button(page, "Leave them out")
    assert "Column D (“Bøde”) is left out" in page.locator("main").inner_text()
    press_button(page, "Keep the 4 results")
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-05": 1, "2027-01-12": 20}


def test_each_conflict_has_own_question(club, page):
    club.import_file("5.1.27;Anna;1\n5.1.27;Bo;-1\n12.1.27;Anna;2\n12.1.27;Bo;-2")
    upload_csv(page, "5.1.27;Anna;10\n5.1.27;Bo;-10\n12.1.27;Anna;20\n12.1.27;Bo;-20")
    press_button(page, "A correction")
    press_button(page, "Another round")
    press_button(page, "Keep the 4 results")
    assert club.get_player_field("evenings")["Anna"] == {"2027-01-05": 10, "2027-01-12": 22}


def test_name_selected_in_preview_can_raise_question(club, page):
    club.import_file("5.1.27;Anna;1\n5.1.27;Søren;-1")
    upload_csv(page, "5.1.27;Erik;-5\n5.1.27;Sorn;5")
    page.get_by_label("Sorn is not a member").select_option("Søren")
    page.get_by_label("Erik is not a member").select_option("Anna")
    press_button(page, "Keep the 2 results")
    press_button(page, "A correction")
    press_button(page, "Keep the 2 results")
    assert club.get_scores() == {"Anna": -5, "Søren": 5}
