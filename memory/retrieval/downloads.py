"""Gets models from Hugging Face into its usual cache. Once they are there, nothing reaches the network."""

import logging
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

logger = logging.getLogger(__name__)

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
#: The default model's weights as ONNX, which answers a query without torch.
ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"

_ONNX_FILES = ["onnx/model.onnx", "tokenizer.json"]
# A repository holds its weights in many formats. Only safetensors is fetched, since loading it runs no code.
_TORCH_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def local_folder(name: str) -> Path | None:
    """Where a model is on this machine, if it is. A name may be a folder of the operator's own."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    for marker in ("tokenizer.json", "config.json"):
        if isinstance(found := try_to_load_from_cache(name, marker), str):
            folder = Path(found).parent
            has_weights = any(folder.glob("*.safetensors")) or (folder / _ONNX_FILES[0]).exists()
            return folder if has_weights else None
    return None


def fetch(name: str) -> Path:
    """Give the model's folder, downloading it first if need be."""
    if folder := local_folder(name):
        return folder
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, allow_patterns=_ONNX_FILES if name == ONNX_EXPORT else _TORCH_FILES))


def fetch_models(report: Callable[[str], object] = logger.info) -> bool:
    """Download the configured models that are missing, and say whether all are now here. It never raises."""
    embedder = settings.ONRECORD_EMBEDDING_MODEL
    wanted = [ONNX_EXPORT if embedder == DEFAULT_MODEL else "", embedder, settings.ONRECORD_NLI_MODEL]
    complete = True
    for number, name in enumerate(names := list(filter(None, wanted)), start=1):
        try:
            if local_folder(name) is None:
                report(f"Downloading model {number} of {len(names)}: {name}")
                fetch(name)
        except Exception as error:
            report(
                f"Could not get {name} ({type(error).__name__}). Everything that needs no model still works."
            )
            complete = False
    return complete
