import pkgutil
from pathlib import Path

from hypothesis import HealthCheck, settings

pytest_plugins = [
    f"tests.fixtures.{found.name}"
    for found in pkgutil.iter_modules([str(Path(__file__).parent / "fixtures")])
]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
