import base64
import json
from contextlib import closing

import httpx
import numpy as np
import pytest

from fakes.provider.app import FakeProvider
from harness.reference.embedder import Endpoint
from harness.scenario.steps import Fail

OPENAI = "http://alpha.test/v1/embeddings"


@pytest.fixture
def provider():
    with closing(FakeProvider()) as provider:
        yield provider


def embed(provider, texts, url=OPENAI, model="all-minilm", **fields):
    return provider.client().post(url, json={"model": model, "input": texts, **fields})


def vectors(response):
    return np.array([item["embedding"] for item in json.loads(response.content)["data"]], np.float32)


def test_every_way_of_asking_gives_the_pure_functions_vectors(provider):
    texts = ["one text", "ein Übungstext"]
    right = provider.embedder(Endpoint("openai", "http://alpha.test/v1", "all-minilm"))(texts)
    packed = embed(provider, texts, encoding_format="base64").json()["data"]
    over_socket = httpx.post(
        f"http://127.0.0.1:{provider.port}/v1/embeddings",
        json={"model": "all-minilm", "input": texts},
        headers={"Host": "alpha.test"},
        trust_env=False,
    )
    np.testing.assert_array_equal(vectors(embed(provider, texts)), right)
    np.testing.assert_array_equal(vectors(over_socket), right)
    np.testing.assert_array_equal(
        [np.frombuffer(base64.b64decode(item["embedding"]), "<f4") for item in packed], right
    )
    np.testing.assert_allclose(
        embed(provider, texts, "http://alpha.test/api/embed").json()["embeddings"], right
    )


def test_similar_texts_are_close_and_others_are_not(provider):
    texts = ["the backup runs every night", "the backup runs every week", "invoices go out in euros"]
    first, similar, other = vectors(embed(provider, texts))
    assert first @ first == pytest.approx(1, abs=1e-5)
    assert first @ similar > 0.7
    assert abs(first @ other) < 0.2


def test_vectors_differ_by_model_and_endpoint_but_not_on_a_mirror(provider):
    [base] = vectors(embed(provider, ["a text"]))
    assert abs(base @ vectors(embed(provider, ["a text"], model="bge-small"))[0]) < 0.2
    assert abs(base @ vectors(embed(provider, ["a text"], OPENAI.replace("alpha", "beta")))[0]) < 0.2
    np.testing.assert_array_equal(
        vectors(embed(provider, ["a text"], OPENAI.replace("alpha", "mirror")))[0], base
    )


def test_dimensions_cuts_and_normalises(provider):
    [whole], [short] = vectors(embed(provider, "a text")), vectors(embed(provider, "a text", dimensions=64))
    np.testing.assert_allclose(short, whole[:64] / np.linalg.norm(whole[:64]), atol=1e-6)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"texts": ["a"], "model": "unknown"}, 404),
        ({"texts": ["a"], "url": "http://chat.test/v1/embeddings"}, 404),
        ({"texts": ["a"], "dimensions": 385}, 400),
        ({"texts": ["a"] * 2049, "model": "text-embedding-3-small"}, 400),
        ({"texts": ["a" * 32_769], "model": "text-embedding-3-small"}, 400),
        ({"texts": ["a"] * 70_000, "model": "text-embedding-3-large"}, 413),
        ({"texts": [""], "model": "text-embedding-3-small"}, 400),
    ],
)
def test_refusals_are_logged(provider, fields, status):
    assert embed(provider, **fields).status_code == status
    assert [request.status for request in provider.take_log().embeddings] == [status]


def test_a_fault_begins_after_the_stated_requests_and_lasts_until_healed(provider):
    provider.fail(Fail(kind=429, after=1))
    statuses = [embed(provider, ["a"]).status_code for _ in range(3)]
    provider.fail(None)
    assert [*statuses, embed(provider, ["a"]).status_code] == [200, 429, 429, 200]


def test_the_in_process_client_reaches_nothing_else(provider):
    with pytest.raises(httpx.ConnectError):
        embed(provider, ["a"], "http://localhost:11434/api/embed")
