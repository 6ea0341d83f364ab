"""A DQN step with its update, in Jounce and in Stable-Baselines3.

Stable-Baselines3 brings PyTorch, which is large, so it may live in an environment of its own:
SB3_PYTHON names that one's Python. Run there, this file prints the seconds of a step.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
STEPS = 1500


def jounce_step_seconds() -> float:
    command = [str(ROOT / "target/release/examples/dqn_step")]
    return float(subprocess.check_output(command, cwd=ROOT).split()[0]) / 1e3


def stable_baselines_step_seconds() -> float:
    done = subprocess.run([os.environ.get("SB3_PYTHON", sys.executable), __file__], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    return float(done.stdout)


def measure_stable_baselines() -> float:
    """Its default network and batch, with a greedy action and an update at every step."""
    try:
        import gymnasium
        import torch
        from stable_baselines3 import DQN
    except ImportError:
        sys.exit("dqn needs `pip install stable-baselines3`, here or in the Python that SB3_PYTHON names")

    class Noise(gymnasium.Env):
        observation_space = gymnasium.spaces.Box(-1, 1, (10,))
        action_space = gymnasium.spaces.Discrete(243)

        def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
            return self.np_random.uniform(-1, 1, 10), {}

        def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
            state, _ = self.reset()
            return state, state[action % 10], False, False, {}

    torch.set_num_threads(1)
    agent = DQN(
        "MlpPolicy", Noise(), train_freq=1, exploration_initial_eps=0, exploration_final_eps=0, device="cpu"
    )
    agent.learn(200)
    start = time.process_time()
    agent.learn(STEPS, reset_num_timesteps=False)
    return (time.process_time() - start) / STEPS


if __name__ == "__main__":
    print(measure_stable_baselines())
