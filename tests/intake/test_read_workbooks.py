import io
from datetime import date

import pytest
import xlsxwriter

from compliance.intake import Unreadable
from tests.intake.samples import paid, payments_of, reading_of, workbook

HEADER = ["Vendor", "Amount", "Invoice", "Account", "Date"]


def test_cells_are_read_as_the_sheet_shows_them():
    [payment] = payments_of(
        workbook(Run=[[], HEADER, ["Acme", 100.1 - 100, 417, (1234, "00000000"), date(2025, 3, 4)]])
    )
    assert (payment.row, payment.amount, payment.invoice, payment.account) == (3, 10, "417", "00001234")
    assert payment.date == date(2025, 3, 4)


def test_number_cell_keeps_its_point_among_decimal_commas():
    assert paid(workbook(Run=[HEADER, ["Acme", "1.000,50"], ["Bolt", 2.5]])) == [("Acme", 100050), ("Bolt", 250)]


def test_error_cell_is_a_problem_and_no_blank():
    assert reading_of(workbook(Run=[HEADER, ["Acme", 5, "#REF!", "", date(2025, 3, 4)]])).problems[0].value == "#REF!"


def test_the_only_sheet_with_payments_is_found():
    assert paid(workbook(Notes=[["Read me"]], Run=[HEADER, ["Acme", 5]])) == [("Acme", 500)]


def test_several_sheets_with_payments_ask():
    data = workbook(March=[HEADER, ["Acme", 5]], April=[HEADER, ["Bolt", 6]])
    assert reading_of(data).questions[0].flag == "--sheet"
    assert paid(data, sheet="April") == [("Bolt", 600)]


def test_stray_cell_in_the_far_corner_is_refused():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Vendor")
        sheet.write("XFD1048576", "x")
    with pytest.raises(Unreadable, match="limit"):
        reading_of(output.getvalue())
