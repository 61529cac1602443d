"""A short run of the fuzzing in benchmarks/recovery_fuzz.py."""

from support.flash_fuzzing import build_fuzz_history, check_mutated_image


def test_recover_survives_mutated_images_and_never_mixes_sessions(tmp_path):
    history = build_fuzz_history(tmp_path)
    for seed in range(60):
        check_mutated_image(history, seed, tmp_path / f"run-{seed}")
