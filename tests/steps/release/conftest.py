from tests.steps.release.small_audits import project, released
from tests.support.loopback import upstream

__all__ = ["project", "released", "upstream"]
