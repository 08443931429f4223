from django.db import connection
from django.test.utils import CaptureQueriesContext

from compliance.models.companies import FIRST, within
from tests.office import company, imported, screened

VENDORS = ["Ashby Steel", "Brook Glass", "Cole Timber", "Delta Hire"]


def rows(count, *, start, year):
    for n in range(start, start + count):
        yield f"{VENDORS[n % 4]},{n * 7919},{12000 + n * 137},{year}-{n % 12 + 1:02}-{n % 28 + 1:02},Steel order"


def queries_by_page(client, batch):
    payment = batch.payments.waiting().order_by("-stake").first()
    pages = ["/", "/queue/", "/batches/", "/transcripts/", "/search/?q=steel", payment.get_absolute_url()]
    pages += [f"{batch.get_absolute_url()}{tab}" for tab in ("", "payments/", "release/")]
    counts = []
    for page in pages:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        counts.append(len(queries))
    return counts


def test_no_page_asks_the_database_more_often_as_payments_grow(reviewer, signed_in):
    imported(*rows(24, start=100, year=2024))
    few = queries_by_page(signed_in(reviewer), screened(*rows(16, start=200, year=2025)))

    many = queries_by_page(signed_in(reviewer), screened(*rows(64, start=300, year=2025)))

    assert many == few


def test_more_companies_cost_a_page_only_the_query_for_their_switcher(reviewer, signed_in):
    batch = screened(*rows(16, start=200, year=2025))
    with_one = queries_by_page(signed_in(reviewer), batch)
    for number in range(2, 11):
        company(f"Company {number}", reviewer=reviewer)

    with within(FIRST):
        assert queries_by_page(signed_in(reviewer), batch) == [count + 1 for count in with_one]
