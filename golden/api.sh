#!/usr/bin/env bash
# Usage, from the repository's root: api.sh APIDIFF COMMIT PACKAGE...
# Prints what the packages have gained since the commit, and fails if they break a program written against it.
set -euo pipefail
apidiff=$1
commit=$2
shift 2

if ! git cat-file -e "$commit^{commit}"; then
	echo "The released commit $commit is not in this clone; run: git fetch --unshallow" >&2
	exit 1
fi
released=$(mktemp -d)
trap 'rm -rf "$released"' EXIT
git archive "$commit" | tar -x -C "$released"

echo "# Added to the public API since $commit. \"make api-update\" writes this file."
broken=0
for package in "$@"; do
	if [ ! -d "$released/$package" ]; then
		printf '\n%s\n- the whole package\n' "$package"
		continue
	fi
	# With today's requirements, both sides see the same SDK, and it is compiled once.
	if [ -f "$package/go.mod" ]; then
		cp "$package/go.mod" "$package/go.sum" "$released/$package"
	fi
	(cd "$released/$package" && "$apidiff" -w "$released/api" .)
	breaks=$(cd "$package" && "$apidiff" -incompatible "$released/api" .)
	if [ -n "$breaks" ]; then
		printf '%s breaks programs written against %s:\n%s\n' "$package" "$commit" "$breaks" >&2
		broken=1
	fi
	additions=$(cd "$package" && "$apidiff" "$released/api" . | sed -n 's/: added$//p' | LC_ALL=C sort)
	if [ -n "$additions" ]; then
		printf '\n%s\n%s\n' "$package" "$additions"
	fi
done
exit $broken
