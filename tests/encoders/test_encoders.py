from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from onnx import numpy_helper
from PIL import Image
from samples import clip

from salic_desktop import region_format
from salic_desktop.encoders import runtime, siglip2, vit
from salic_desktop.encoders.fisher import FisherVectors
from salic_desktop.encoders.model_files import ModelFolder
from salic_desktop.encoders.words import WordEncoder
from salic_desktop.learning.tuning import DEFAULT

FIXTURES = Path(__file__).parents[1] / "fixtures"
REFERENCES = dict(np.load(FIXTURES / "references.npz"))


@pytest.fixture
def picture():
    return Image.open(FIXTURES / "picture.jpg").convert("RGB")


def test_dinov2_matches_transformers(models, picture, task):
    assert vit.dinov2(ModelFolder(models), task)(picture).vector @ REFERENCES["dinov2"] > 0.985


def test_minilm_matches_transformers(models, task):
    encode = WordEncoder(ModelFolder(models), task)
    assert (
        min(encode(str(text)) @ right for text, right in zip(REFERENCES["texts"], REFERENCES["words"], strict=True))
        > 0.98
    )
    assert np.linalg.norm(encode("word " * 2000)) == pytest.approx(1)


def test_siglip_matches_transformers(models, picture, task):
    pooled, tokens = map(runtime.unit, np.split(vit.siglip(ModelFolder(models), task)(picture).vector, 2))
    right_pooled, right_tokens = map(runtime.unit, np.split(REFERENCES["siglip"], 2))
    assert pooled @ right_pooled > 0.96 and tokens @ right_tokens > 0.85  # merging changes the mean on purpose
    describe = vit.SiglipDescriptions(ModelFolder(models), task)
    for text, right in zip(REFERENCES["texts"], REFERENCES["siglip_text"], strict=True):
        assert describe(str(text))[:768] @ right > 0.99


@pytest.mark.parametrize("load", [vit.dinov2, vit.siglip, siglip2.Pictures])
def test_no_pair_of_int8_products_can_saturate_a_cpu_without_vnni(models, task, load):
    constants = map(numpy_helper.to_array, onnx.load(load(ModelFolder(models), task).graph).graph.initializer)
    largest = max(int(np.abs(values).max()) for values in constants if values.dtype == np.int8)
    assert 0 < 2 * 255 * largest <= 32767


@pytest.mark.parametrize("load", [vit.siglip, siglip2.Pictures])
def test_a_blank_picture_merges_into_a_sound_vector(models, task, load):
    assert np.linalg.norm(load(ModelFolder(models), task)(Image.new("RGB", (9, 9))).vector) == pytest.approx(1)


def test_siglip2_matches_transformers(models, picture, task):
    encode = siglip2.Pictures(ModelFolder(models), task)
    pooled = runtime.session(encode.graph)(input=vit.patches_of(picture, 14, 16) / np.float32(127.5) - 1)[0, :768]
    assert runtime.unit(pooled) @ REFERENCES["siglip2"] > 0.96
    describe = siglip2.Text(ModelFolder(models), task)
    for text, right in zip(REFERENCES["texts"], REFERENCES["siglip2_text"], strict=True):
        assert describe(str(text)) @ right > 0.99
    assert np.linalg.norm(describe("word " * 2000)) == pytest.approx(1)


@pytest.mark.parametrize("word", ["Hund", "chien", "собака", "犬"])
def test_a_word_means_the_same_in_another_language(models, task, word):
    meaning = siglip2.Text(ModelFolder(models), task).meaning
    likeness = {other: meaning(word) @ meaning(other) for other in ("dog", "cat", "horse", "bicycle", "sunset")}
    assert likeness.pop("dog") > DEFAULT.synonym_floor > max(likeness.values())


@given(st.integers(0, 2**32 - 1))
def test_stored_regions_keep_their_products(seed):
    random = np.random.default_rng(seed)
    vectors, direction = (np.apply_along_axis(runtime.unit, -1, random.normal(size=size)) for size in ((24, 768), 768))
    patches = random.integers(24, size=(14, 14))
    stored = np.frombuffer(region_format.pack(vectors, patches) * 20, region_format.PACKED)
    assert (stored["patches"] == patches).all()
    products = region_format.products(stored["codes"], direction)
    assert products == pytest.approx(region_format.unpack(stored["codes"]) @ direction, abs=1e-4)
    few = stored["codes"][:, :2]
    assert region_format.means(few) == pytest.approx(region_format.unpack(few).mean(axis=1), abs=1e-6)
    assert products[-1] == pytest.approx(vectors @ direction, abs=0.025)


def test_the_cpu_is_used_whatever_else_the_build_offers(models, task):
    graph = vit.dinov2(ModelFolder(models), task).graph
    assert runtime.session(graph)._session.get_providers() == ["CPUExecutionProvider"]


@pytest.mark.parametrize("components", [16, 256])
def test_fisher_vectors_have_the_papers_shape_and_tell_pictures_apart(components):
    encode = FisherVectors.shipped(components)
    first, dimmed, other = encode(clip(1)), encode(clip(1).point(lambda value: value * 0.8)), encode(clip(2))
    assert first.shape == (8 * 2 * 80 * components,) and np.linalg.norm(first) == pytest.approx(1, abs=1e-3)
    assert first @ dimmed > first @ other + 0.2
    assert np.isfinite(encode(Image.new("RGB", (900, 3)))).all()


def test_the_fisher_gradient_is_that_of_the_log_likelihood():
    random = np.random.default_rng(0)
    weights, means, variances = np.array([0.3, 0.7]), random.normal(size=(2, 3)), random.random((2, 3)) + 0.5
    points = random.normal(size=(50, 3))

    def log_likelihood(means, deviations):
        densities = np.exp(-0.5 * (((points[:, None] - means) / deviations) ** 2).sum(2)) / deviations.prod(1)
        return np.log(densities @ weights).mean()

    fisher, deviations, nudge = FisherVectors(None, None, weights, means, variances), variances**0.5, np.zeros((2, 3))
    nudge[1, 2] = 1e-6
    slopes = np.array([log_likelihood(means + nudge, deviations), log_likelihood(means, deviations + nudge)])
    expected = (slopes - log_likelihood(means, deviations)) / 1e-6 * deviations[1, 2] / np.sqrt([0.7, 1.4])
    assert fisher.gradient(points, fisher.membership(points)).reshape(2, 2, 3)[:, 1, 2] == pytest.approx(
        expected, abs=1e-4
    )
