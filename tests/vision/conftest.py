import pytest

from nertz_vision.reading.recognizer import CardRecognizer


@pytest.fixture(scope="module")
def recognizer():
    return CardRecognizer()
