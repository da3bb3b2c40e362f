"""The page shows what a file holds before it stores any of it."""

from playwright.sync_api import expect


def test_a_sheet_is_shown_and_then_imported_and_its_zip_adds_nothing(server, open_page, tmp_path):
    (sheet := tmp_path / "ours.csv").write_text("Date,Ann,Bo,Cake\n2025-03-14,10,3,yes\n,14,-8,no\n")
    page = open_page(f"{server.url}/#/history")
    dialog = page.get_by_role("dialog")
    for answer, outcome in (("Cancel", "ours.csv was not imported."), ("Import", "Added 1 game and 2 players.")):
        page.get_by_label("Import…").set_input_files(sheet)
        expect(dialog).to_contain_text("14 March 2025, 2 hands: Ann 24, Bo -5; won by Ann.")
        expect(dialog).to_contain_text("Columns left out: Cake.")
        assert not server.session.snapshot.played()
        dialog.get_by_role("button", name=answer).click()
        expect(page.get_by_text(outcome)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export all history").click()
    download.value.save_as(tmp_path / "all.zip")
    page.get_by_label("Import…").set_input_files(tmp_path / "all.zip")
    expect(dialog).to_contain_text("Would pass over 1 game already here.")
