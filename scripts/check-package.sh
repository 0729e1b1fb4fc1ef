#!/usr/bin/env bash
# Installs the package outside the checkout, from a tarball and from the last commit, and uses it as its users would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$checkout" && npm pack --silent --pack-destination "$scratch" >/dev/null)
for source in "$scratch"/snl-*.tgz "git+file://$checkout"; do
  cd "$(mktemp -d "$scratch/app.XXXX")"
  echo '{ "type": "module" }' >package.json
  # npm 12 asks for this before it installs from git.
  npm_config_allow_git=root npm install --silent "$source"

  printf '%s\n' 'new style:picture' 'ladder 3 100' 'roll 3' |
    TMPDIR=$PWD npx --no-install snl play --store sqlite://game.sqlite >game.txt
  grep -qx 'Player 1 wins!' game.txt
  grep -q 'board.jpg$' game.txt

  cat >use.ts <<'TS'
import { Board, Game, type Move, runGame } from "snl";
const move: Move = new Game(new Board(), 2).roll(4);
const lines: string[] = runGame(["new 1", ["roll", "4"]]);
// @ts-expect-error
const wrong: number = lines[0];
if (move.to !== 4 || lines.join() !== "Player 1 -> 4") throw new Error(`Unexpected: ${wrong}`);
TS
  "$checkout/node_modules/.bin/tsc" --strict --module nodenext use.ts
  # The library must load with no dependency at all.
  find node_modules -mindepth 1 -maxdepth 1 ! -name snl -exec rm -rf {} +
  node use.js
  echo "Installed and played: ${source##*/}"
done
