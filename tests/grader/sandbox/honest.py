"""Honest code of the kinds that courses use. Each cell raises unless it worked."""

POOL = """
import math, multiprocessing
context = multiprocessing.get_context({method!r})
with context.Pool(2) as pool:
    assert pool.map(math.sqrt, [1, 4]) == [1, 2]
event = context.Event()
worker = context.Process(target=event.set)
worker.start(); worker.join()
assert event.is_set() and context.Value("i", 3).value == 3
"""
QUICK = {
    "own-function-in-a-pool": """
import multiprocessing
def square(x): return x * x
with multiprocessing.Pool() as pool:
    assert pool.map(square, [2, 3]) == [4, 9]
""",
    "fork": POOL.format(method="fork"),
    "manager": """
import multiprocessing
def note(shared, key): shared[key] = bytes(100_000)
with multiprocessing.Manager() as manager, multiprocessing.get_context("fork").Pool(2) as pool:
    shared = manager.dict()
    pool.starmap(note, [(shared, key) for key in range(6)])
    assert sorted(shared.keys()) == list(range(6)) and len(shared[5]) == 100_000
""",
    "threads": """
import threading
from concurrent.futures import ThreadPoolExecutor
together = threading.Barrier(40)
with ThreadPoolExecutor(40) as threads:
    assert sorted(threads.map(lambda _: together.wait(), range(40))) == list(range(40))
""",
    "futures": """
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(4) as processes:
    assert list(processes.map(abs, [-1, -2])) == [1, 2]
""",
    "create-task": """
import asyncio, numpy as np
async def seven():
    await asyncio.sleep(0.01)
    return await asyncio.to_thread(int, "7")
task = asyncio.create_task(seven())
np.set_printoptions(precision=2);
""",
    "await-the-task": "assert await task == 7\nassert np.get_printoptions()['precision'] == 2",
    "magic-in-the-loop": "%%capture\nassert asyncio.get_running_loop()",
}
TMP = """
import glob, os, shutil, sqlite3, subprocess, uuid, numpy as np
folder = f"/tmp/{uuid.uuid4()}"
os.makedirs(folder)
np.save(f"{folder}/a.npy", np.arange(3))
sqlite3.connect(f"{folder}/b.db").execute("create table t(a)").connection.close()
subprocess.run(f"cp {folder}/a.npy {folder}/c.npy", shell=True, check=True)
assert len(glob.glob(f"{folder}/*")) == 3 and np.load(f"{folder}/c.npy").sum() == 3
shutil.rmtree(folder)
"""
SLOW = {
    "spawn": POOL.format(method="spawn"),
    "forkserver": POOL.format(method="forkserver"),
    "shared-memory": """
from multiprocessing.shared_memory import SharedMemory
block = SharedMemory(create=True, size=8)
block.buf[0] = 5
other = SharedMemory(block.name)
assert other.buf[0] == 5
other.close(); block.close(); block.unlink()
""",
    "scipy": """
from scipy import fft, optimize, stats
assert abs(optimize.minimize(lambda x: (x[0] - 2) ** 2, [0]).x[0] - 2) < 1e-3 and stats.norm.cdf(0) == 0.5
assert fft.fft2([[1, 1], [1, 1]], workers=2)[0, 0] == 4
""",
    "pandas": """
import pandas as pd
pd.DataFrame({"k": list("aab"), "v": [1, 2, 3]}).to_csv("table.csv")
assert pd.read_csv("table.csv").groupby("k").v.sum().tolist() == [3, 3]
""",
    "scikit-learn": """
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
assert round(LinearRegression().fit([[0], [1]], [1, 3]).coef_[0]) == 2
forest = RandomForestClassifier(5, n_jobs=-1, random_state=0)
assert cross_val_score(forest, *load_iris(return_X_y=True), cv=2, n_jobs=2).mean() > 0.8
""",
    "joblib": """
import os, numpy as np
from joblib import Parallel, delayed
large = np.ones(300_000)  # shared through a file
answers = Parallel(n_jobs=2)(delayed(lambda a: (os.getpid(), a.sum()))(large) for _ in range(2))
assert all(pid != os.getpid() and total == 300_000 for pid, total in answers)
try:
    Parallel(n_jobs=2)(delayed(int)(text) for text in "1x")
except ValueError:
    assert Parallel(n_jobs=2)(delayed(int)(text) for text in "12") == [1, 2]
""",
}
