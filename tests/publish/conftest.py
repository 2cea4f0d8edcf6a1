from tests.loopback import upstream

__all__ = ["upstream"]
