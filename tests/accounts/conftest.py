import pytest

from tests.cast import Cast


@pytest.fixture
def elsewhere(cast):
    """A second workspace on the same server."""
    return Cast()


@pytest.fixture
def mail(settings, mailoutbox):
    settings.ONRECORD_MAIL_ENABLED = True
    return mailoutbox


@pytest.fixture
def admin(cast, signed_in):
    return signed_in(cast.admin)
