"""Every benchmark, or those named, as one Markdown table. Fails if a ratio misses its target.

Those that take minutes each run only when named: lda, script, upgrade and mnist.
"""

import sys
from importlib import import_module

MODULES = ("divergence", "search", "mc2", "fisher")

missed = 0
print("| Task | Peer | Ours (s) | Peer (s) | Peer / ours | Target |\n|---|---|--:|--:|--:|--:|")
for name in sys.argv[1:] or MODULES:
    for row in import_module(f"tests.benchmarks.{name}").measure():
        ratio = row.theirs / row.ours
        target = "" if row.target is None else f"{row.target:.2g}"
        if ratio < (row.target or 0) or not row.sound:
            target += " (missed)"
            missed += 1
        cells = (row.task, row.peer, f"{row.ours:.3g}", f"{row.theirs:.3g}", f"{ratio:.1f}", target)
        print(f"| {' | '.join(cells)} |", flush=True)
sys.exit(1 if missed else 0)
