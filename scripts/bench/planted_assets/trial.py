"""Plants every fault that fits in one model or map, and audits and repairs each copy."""

import json
import shutil
import subprocess
import tempfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from .gltf import Gltf, Place, Unusable
from .map_faults import MAP_FAULTS
from .mesh_faults import MESH_FAULTS
from .surface import Floats, Surface, decode, degrees

UNCHANGED = "unchanged"
MOST_TRIANGLES = 100_000
MAP_SIDE = 1024  # a larger map is cropped to its middle
LEAST_DEGREES = 2  # a fault that turns the mean normal by less is not planted, unless it reverses faces


@dataclass
class Outcome:
    asset: str
    fault: str
    status: str
    found: list[str]  # the errors and warnings that the unchanged asset has fewer of
    named: bool
    before: float  # degrees from the truth
    after: float  # the same, once repaired


@dataclass
class Trial:
    norma: Path
    keep: Path | None
    fault: str | None

    def run(self, command: str, path: Path, *options: str) -> tuple[str, Counter[str]]:
        """The status, and how many vertices, triangles or texels have each error or warning."""
        with tempfile.TemporaryDirectory() as out:
            arguments = [str(self.norma), command, str(path), "--json", "-o", out, *options]
            result = json.loads(subprocess.run(arguments, capture_output=True, check=False).stdout)["results"][0]
        counts: Counter[str] = Counter()
        for finding in result.get("findings", []):
            if finding["severity"] != "info":
                counts[finding["id"]] += finding["count"]
        return result["status"], counts

    def audit(self, path: Path, *options: str) -> tuple[str, Counter[str]]:
        return self.run("audit", path, "--images", "none", *options)

    def repair(self, path: Path) -> Path:
        self.run("repair", path, "-o", str(path.parent / "repaired"))
        return path.parent / "repaired" / path.name

    def wants(self, name: str) -> bool:
        return self.fault is None or self.fault in name

    def keep_if_missed(self, outcome: Outcome, folder: Path) -> Outcome:
        if self.keep and (not outcome.named or outcome.after > outcome.before):
            name = f"{outcome.fault}/{Path(outcome.asset).stem}-{zlib.crc32(outcome.asset.encode()):x}"
            shutil.copytree(folder, self.keep / name, dirs_exist_ok=True)
        return outcome

    def try_texels(self, path: Path, name: str, truth: Floats, known: Counter[str], green: str) -> Outcome | None:
        fault, names = MAP_FAULTS[name]
        planted = fault(truth)
        before = float(degrees(decode(planted), decode(truth)).mean())
        if before < LEAST_DEGREES or names & set(known):
            return None
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "planted.png"
            Image.fromarray(planted).save(copy, compress_level=1)
            status, counts = self.audit(copy, "--green", green)
            after = float(degrees(decode(np.asarray(Image.open(self.repair(copy)))), decode(truth)).mean())
            found = sorted(set(counts) - set(known))
            outcome = Outcome(str(path), name, status, found, bool(names & set(found)), before, after)
            return self.keep_if_missed(outcome, Path(folder))

    def of_map(self, path: Path) -> list[Outcome]:
        """The map's own convention counts as the right one."""
        whole = np.asarray(Image.open(path).convert("RGB"))
        top, left = (max(side - MAP_SIDE, 0) // 16 * 8 for side in whole.shape[:2])
        truth = whole[top : top + MAP_SIDE, left : left + MAP_SIDE]
        green = "down" if "green-flipped" in self.audit(path, "--green", "up")[1] else "up"
        status, known = self.audit(path)
        outcomes = [Outcome(str(path), UNCHANGED, status, sorted(known), False, 0, 0)]
        for name in filter(self.wants, MAP_FAULTS if status == "pass" else []):
            outcomes += filter(None, [self.try_texels(path, name, truth, known, green)])
        return outcomes

    def try_surface(self, model: Gltf, place: Place, stored: Surface, name: str) -> Outcome | None:
        fault, names = MESH_FAULTS[name]
        plant = fault(stored, np.random.default_rng(zlib.crc32(model.path.name.encode())))
        if plant is None:
            return None
        truth, planted = plant
        before = planted.error_from(truth)
        if before < LEAST_DEGREES and "reversed face" not in name:
            return None
        with tempfile.TemporaryDirectory() as folder:
            known = self.audit(model.write_with(place, stored, truth, Path(folder)))[1]
            if "reversed face" in name and "faces-flipped" in known:
                return None  # mending the model's own reversed faces would count as harm
            copy = model.write_with(place, stored, planted, Path(folder))
            status, counts = self.audit(copy)
            found = sorted(set(counts - known) - {"tangents-missing"})
            repaired = Gltf.read(self.repair(copy)).surface(place)
            if planted.tangents is None:
                repaired.tangents = None  # those that repair adds are the ones that a viewer generates
            after = repaired.error_from(truth)
            outcome = Outcome(str(model.path), name, status, found, bool(names & set(found)), before, after)
            return self.keep_if_missed(outcome, Path(folder))

    def of_model(self, path: Path) -> list[Outcome]:
        """Every model is audited as it is. One that passes, and is plain glTF, has faults planted in its largest mesh."""
        status, known = self.audit(path)
        outcomes = [Outcome(str(path), UNCHANGED, status, sorted(known), False, 0, 0)]
        if status != "pass" or path.suffix.lower() not in (".gltf", ".glb"):
            return outcomes
        try:
            model = Gltf.read(path)
            place = model.largest()
            stored = model.surface(place)
        except (Unusable, KeyError, OSError):
            return outcomes
        if len(stored.triangles) <= MOST_TRIANGLES and stored.areas().sum() > 0:
            for name in filter(self.wants, MESH_FAULTS):
                outcomes += filter(None, [self.try_surface(model, place, stored, name)])
        return outcomes
