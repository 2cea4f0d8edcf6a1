from tests.support.loopback import upstream

__all__ = ["upstream"]
