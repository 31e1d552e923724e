from tests.promise.conftest import gate

__all__ = ["gate"]
