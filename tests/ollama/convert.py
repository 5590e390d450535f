"""Turn SmolVLM's safetensors into the two GGUF files that Ollama can import: convert.py WEIGHTS OUTPUT.

Ollama's own importer does not know the architecture.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 that the weights are stored in.
import numpy as np
from safetensors.numpy import load_file

SIGHT = ("model.vision_model.", "model.connector.")


def language_model(path, config, tokenizer, tensors):
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["head_dim"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, tokenizer)
    renamed = {
        name.replace("text_model.", ""): (
            pair_rotary_rows(tensor, config["head_dim"]) if name.split(".")[-2] in ("q_proj", "k_proj") else tensor
        )
        for name, tensor in tensors.items()
    }
    save(writer, renamed, gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"]))


def add_vocabulary(writer, tokenizer):
    special = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    by_id = {number: text for text, number in tokenizer["model"]["vocab"].items()} | special
    tokens = [by_id[number] for number in range(len(by_id))]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if number in special else gguf.TokenType.NORMAL for number in range(len(tokens))]
    )
    writer.add_token_merges(
        [" ".join(pair) if isinstance(pair, list) else pair for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(tokens.index("<|im_start|>"))
    writer.add_eos_token_id(tokens.index("<end_of_utterance>"))
    writer.add_add_bos_token(False)


def pair_rotary_rows(weight, head_size):
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    rows = np.arange(len(weight))
    head, within = np.divmod(rows, head_size)
    return weight[head * head_size + within // 2 + within % 2 * (head_size // 2)]


def projector(path, config, tensors):
    sight = config["vision_config"]
    writer = gguf.GGUFWriter(path, "clip")
    writer.add_type(gguf.GGUFType.MMPROJ)
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(sight["image_size"])
    # One tile for the whole image: the model's own tiling takes minutes on a CPU.
    writer.add_vision_preproc_image_size(sight["image_size"])
    writer.add_vision_patch_size(sight["patch_size"])
    writer.add_vision_image_mean([0.5, 0.5, 0.5])
    writer.add_vision_image_std([0.5, 0.5, 0.5])
    writer.add_vision_embedding_length(sight["hidden_size"])
    writer.add_vision_feed_forward_length(sight["intermediate_size"])
    writer.add_vision_block_count(sight["num_hidden_layers"])
    writer.add_vision_head_count(sight["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(sight["layer_norm_eps"])
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    save(writer, tensors, gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, sight["num_hidden_layers"]))


def save(writer, tensors, names):
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    for name, tensor in tensors.items():
        # ggml multiplies half-precision matrices, but adds only single-precision ones.
        multiplied = tensor.ndim == 2 and "position_embedding" not in name
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(target, tensor.astype(np.float32).astype(np.float16 if multiplied else np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main(weights, output):
    config = json.loads((weights / "config.json").read_bytes())
    tokenizer = json.loads((weights / "tokenizer.json").read_bytes())
    tensors = load_file(weights / "model.safetensors")
    sight = {name: tensors.pop(name) for name in list(tensors) if name.startswith(SIGHT)}
    output.mkdir(parents=True, exist_ok=True)
    language_model(output / "language.gguf", config["text_config"], tokenizer, tensors)
    projector(output / "projector.gguf", config, sight)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
