import pytest


@pytest.fixture(scope="module")
def page(visit, report_file):
    with visit(report_file, viewport={"width": 1280, "height": 720}) as page:
        yield page
