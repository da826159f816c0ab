import pytest
from django.db import connection

pytestmark = pytest.mark.django_db


def ask(sql: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


def test_the_embedded_database_folds_accents_and_measures_vectors() -> None:
    assert ask("SELECT upper('crème')") == "CRÈME"
    assert ask("SELECT '[3,4]'::vector <-> '[0,0]'") == 5


def test_the_embedded_database_is_durable_and_off_the_network() -> None:
    assert ask("SHOW fsync") == ask("SHOW synchronous_commit") == "on"
    assert ask("SHOW listen_addresses") == ""
