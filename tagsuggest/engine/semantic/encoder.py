"""A sentence encoder on ONNX Runtime. Its files are kept as arrays, so it reaches web hosts as any other model does."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from tagsuggest import limits
from tagsuggest.engine.arrays import Array, Arrays
from tagsuggest.engine.page import read_page
from tagsuggest.errors import TagsuggestError

MOST_TOKENS = 128
DESCRIPTION_READ = MOST_TOKENS * 8  # characters
_LARGEST = 127  # the largest component of a stored vector
_MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_UNRELATED = ("Baking rye bread", "A compiler's parser", "Election results", "Birds of the coast", "Jazz piano chords")


class EncoderError(TagsuggestError):
    """The encoder cannot be fetched or run."""


class Encoder:
    def __init__(self, arrays: Arrays) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation
        except ImportError as error:
            raise EncoderError(f"ENCODER needs {error.name}. Install django-tagsuggest's `semantic` extra.") from error
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(arrays["model"].tobytes(), options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_str(arrays["tokenizer"].tobytes().decode()).compile()
            self._truncation = Truncation(MOST_TOKENS)
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.encode: Callable[[str], Array] = lru_cache(maxsize=2000)(self._encode)
            samples = unit(np.array([self.encode(text) for text in _UNRELATED]))
        except Exception as error:  # neither library has a base class of its own
            raise EncoderError(f"The encoder does not run: {error}. Set ENCODER to a sentence model.") from error
        self.width = samples.shape[1]
        # Encoders differ in how alike they find unrelated texts. The ranker sees cosines counted from there.
        self.floor = float((samples @ samples.T)[np.triu_indices(len(samples), 1)].mean())

    def _encode(self, text: str) -> Array:
        """Mean pooling, as 8-bit integers. One text at a time: in a batch, quantising lets texts affect each other."""
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(0)
        vector: Array = np.rint(mean * (_LARGEST / np.abs(mean).max())).astype(np.int8)
        return vector


def unit(vectors: Array) -> Array:
    """Each vector at length 1, or still zero."""
    floats = vectors.astype(np.float32)
    floats *= 1 / norms(floats)
    return floats


def norms(floats: Array) -> Array:
    """Never quite zero, so that they can divide."""
    lengths: Array = np.sqrt(np.vecdot(floats, floats))[..., None] + np.float32(1e-6)
    return lengths


def fetch_encoder(name: str) -> Arrays:
    """From a folder, or from the model hub by name."""
    return {"model": _read(name, _MODEL_FILES), "tokenizer": _read(name, ("tokenizer.json",))}


def _read(name: str, choices: tuple[str, ...]) -> Array:
    for choice in choices:
        path = Path(name, choice) if Path(name).is_dir() else _download(name, choice)
        if path and path.is_file():
            return np.fromfile(path, np.uint8)
    raise EncoderError(f"The encoder {name!r} has no {' or '.join(choices)}. Set ENCODER to a model with ONNX files.")


def _download(name: str, filename: str) -> Path | None:
    try:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
    except ImportError as error:
        raise EncoderError(f"ENCODER needs {error.name}. Install django-tagsuggest's `semantic` extra.") from error
    try:
        return Path(hf_hub_download(name, filename))
    except errors.HFValidationError:
        raise EncoderError(
            f"ENCODER is {name!r}, which is neither a folder nor a name such as 'maker/model'."
        ) from None
    except errors.LocalEntryNotFoundError as error:
        if try_to_load_from_cache(name, filename):  # the hub has said before that the model lacks this file
            return None
        raise EncoderError(
            f"The model hub cannot be reached, or refuses {name!r}. Check the network, or set ENCODER to a folder."
        ) from error
    except errors.EntryNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise EncoderError(f"The encoder {name!r} is no folder, and the model hub did not give it: {error}") from error


def post_text(url: str, title: str, description: str) -> str:
    text = ". ".join(filter(None, (title[: limits.ANALYSED_TITLE_LENGTH], description[:DESCRIPTION_READ])))
    return text or " ".join(read_page(url, "", "").url)


def tag_text(spelling: str) -> str:
    return spelling.replace("_", " ").replace("-", " ").lower()
