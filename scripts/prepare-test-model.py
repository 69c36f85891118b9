"""Builds a 4-bit GGUF file for `npm run test:live` from the original weights of SmolLM3-3B.

Usage: python scripts/prepare-test-model.py OUT.gguf
Needs `pip install gguf huggingface_hub`, and llama.cpp's `llama-quantize` on the PATH.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from huggingface_hub import snapshot_download

REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3


def add_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {id: (text, gguf.TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    texts, kinds = zip(*(tokens[id] for id in range(len(tokens))))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    vocabulary = gguf.SpecialVocab(folder, load_merges=True)
    vocabulary.chat_template = Path(__file__).with_name("test-model-template.jinja").read_text()
    vocabulary.add_to_gguf(writer)


def add_tensors(writer, folder, config):
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    rotated_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for file in sorted(folder.glob("*.safetensors")):
        with SafetensorsLocal(file) as tensors:
            for name, tensor in tensors.items():
                assert tensor.dtype == "BF16", f"{name} is {tensor.dtype}, and only BF16 is supported"
                bits = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
                if heads := rotated_heads.get(name.split(".")[-2]):
                    # Transformers keeps the two halves of each rotary pair apart, and llama.cpp side by side.
                    bits = bits.reshape(heads, 2, -1, bits.shape[1]).swapaxes(1, 2).reshape(bits.shape)
                target = names.get_name(name, try_suffixes=[".weight"])
                if bits.ndim == 1:
                    writer.add_tensor(target, (bits.astype(np.uint32) << 16).view(np.float32))
                else:
                    writer.add_tensor(target, bits.view(np.uint8), raw_dtype=gguf.GGMLQuantizationType.BF16)


def main(out):
    wanted = ["config.json", "tokenizer.json", "tokenizer_config.json", "model*.safetensors"]
    folder = Path(snapshot_download(REPOSITORY, allow_patterns=wanted))
    config = json.loads((folder / "config.json").read_bytes())
    with TemporaryDirectory(dir=Path(out).parent) as scratch:
        unquantised = Path(scratch, "bf16.gguf")
        writer = gguf.GGUFWriter(unquantised, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
        writer.add_name(REPOSITORY.split("/")[-1])
        add_shape(writer, config)
        add_tokenizer(writer, folder)
        add_tensors(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        subprocess.run(["llama-quantize", "--token-embedding-type", "q8_0", unquantised, out, "Q4_0"], check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
