"""A real model plays, through llama.cpp's server. This proves the plumbing, not the play.

It runs only if CLANKIE_TEST_LLAMA_SERVER is the path of `llama-server`, and needs the dependency
group `live`. The model is downloaded from Hugging Face.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import numpy as np
import pytest

import clankie
from builders import read_journal

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SERVER = os.environ.get("CLANKIE_TEST_LLAMA_SERVER")

pytestmark = pytest.mark.skipif(not SERVER, reason="CLANKIE_TEST_LLAMA_SERVER is not set")


def convert(source, target):
    """llama.cpp's own converter needs PyTorch, and conda-forge's package leaves it out."""
    import gguf
    import safetensors

    config = json.loads((source / "config.json").read_text())
    layers, width = config["num_hidden_layers"], config["hidden_size"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_embedding_length(width)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = json.loads((source / "tokenizer.json").read_text())
    tokens = sorted(vocabulary := tokenizer["model"]["vocab"], key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, tensor in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        bfloat16 = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        weights = (bfloat16.astype(np.uint32) << 16).view(np.float32)
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp interleaves the halves that rotary embeddings pair.
            weights = weights.reshape(count, 2, -1, width).swapaxes(1, 2).reshape(-1, width)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def llama(tmp_path):
    from huggingface_hub import snapshot_download

    source = snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    convert(Path(source), model := tmp_path / "model.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 8192 --parallel 1".split()
    # conda-forge's build converts half floats in software, which would take most of the time.
    options += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    with (
        (tmp_path / "llama.log").open("w") as log,
        subprocess.Popen([SERVER, "--model", model, *options], stderr=log, stdout=log) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx2.TransportError):
                    if httpx2.get(f"http://127.0.0.1:{port}/health").is_success:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_a_real_model_completes_30_journaled_turns(llama, tmp_path):
    run = clankie.play(
        mind="openai:smollm2",
        base_url=llama,
        sight="text",
        params={"seed": 1, "repeat_penalty": 1.2, "max_completion_tokens": 400},
        turns=30,
        timeout=900,
        record=True,
        journal_dir=tmp_path,
    )
    turns = [line["turn"] for line in read_journal(run.journal)[1:-1]]
    assert (run.limit, len(turns)) == ("turns", 30), run.error
    assert sum(turn["action"] is not None for turn in turns) >= 15
    assert any(turn["outcome"] == "accepted" for turn in turns)
    assert all(turn["usage"]["inputTokens"] > 1000 for turn in turns)
    assert run.usage.cached_tokens > run.usage.input_tokens / 2
    assert run.usage.estimated_cost_usd is None
