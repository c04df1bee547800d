import pytest
from servers import running


@pytest.fixture(scope="session")
def server():
    """Has `url` and `app`. Its default model is ready."""
    with running(["english", "english-incremental", "spanish"]) as server:
        server.app.state.models.default.load().result()
        yield server


@pytest.fixture(scope="session")
def english(server):
    """The server's default parser."""
    return server.app.state.models.default.load().result()
