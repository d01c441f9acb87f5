#!/usr/bin/env bash
# Lints, type-checks, builds and tests the Python and R packages, and lints and
# type-checks the Python scripts in bench/ and testdata/. Needs Go, and micromamba
# the first time, to install the tools from conda-forge into Go's cache folder.
# CRVSIM_TOOLS may name another environment that has them.
#
#	clients/check.sh [python] [r]
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
cache=$(dirname "$(go env GOCACHE)")/crvsim-tools

packages=(python=3.12 pip hatchling python-build pytest ruff=0.16 mypy=1.20 numpy pandas
	r-base=4.5 r-bit64 r-jsonlite r-png r-processx r-remotes r-testthat r-lintr=3.3)
# These scripts made the stored reference values and figures, and stay as they were run.
untyped='bench/speed/peers.py
testdata/reference/generate.py
testdata/reference/oracle.py
testdata/samples/generate.py
testdata/transport/generate.py'

install_tools() {
	tools=$cache/clients-$(echo "${packages[*]}" | cksum | cut -d' ' -f1)
	[ -e "$tools/complete" ] && return
	if ! command -v micromamba >/dev/null; then
		echo "install micromamba, or set CRVSIM_TOOLS to an environment with: ${packages[*]}" >&2
		exit 1
	fi
	rm -rf "$tools"
	micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "${packages[@]}"
	touch "$tools/complete"
}

# The packages are tested as users get them: built, away from the checkout, and with no Go.
without_go() {
	mkdir -p "$work/no-go"
	printf '#!/bin/sh\necho "a built package called Go" >&2\nexit 127\n' >"$work/no-go/go"
	chmod +x "$work/no-go/go"
	(cd "$work" && PATH=$work/no-go:$PATH "$@")
}

# example prints the manual's code in one language.
example() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d;p;}" README.md docs/r-and-python.md
}

# git_url prints the URL of a repository with the checkout's files as they are now, committed or not.
git_url() {
	if [ ! -d "$work/source" ]; then
		mkdir "$work/source"
		git ls-files -z --cached --others --exclude-standard | while IFS= read -rd '' file; do
			[ ! -e "$file" ] || printf '%s\0' "$file"
		done | tar -c --null -T - | tar -x -C "$work/source"
		local git=(git -C "$work/source" -c user.name=check -c user.email= -c commit.gpgsign=false)
		"${git[@]}" init --quiet --initial-branch=main
		"${git[@]}" add --all --force
		"${git[@]}" commit --quiet --message "The files under test"
	fi >&2
	echo "file://$work/source"
}

check_python() {
	local scripts script
	mapfile -t scripts < <(find bench testdata -name '*.py' | grep -vxF "$untyped")
	ruff check --no-cache --config clients/ruff.toml clients/python "${scripts[@]}"
	ruff format --no-cache --config clients/ruff.toml --diff clients/python
	local mypy=(mypy --config-file clients/mypy.ini --cache-dir "$cache/mypy")
	"${mypy[@]}" clients/python/src/crvsim clients/python/hatch_build.py
	for script in "${scripts[@]}"; do # one at a time, since folders repeat a name
		MYPYPATH=clients/python/src "${mypy[@]}" --follow-imports=silent "$script"
	done

	# This makes the sdist, and then the wheel from the sdist alone.
	python -m build --no-isolation --outdir "$work/dist" clients/python
	tar -tzf "$work"/dist/*.tar.gz | grep '/LICENSE$'
	python -m venv --system-site-packages --without-pip "$work/venv"
	"$work/venv/bin/python" -m pip install --quiet --no-index --no-deps "$work"/dist/*.whl
	without_go "$work/venv/bin/validate" --version
	without_go "$work/venv/bin/python" -m pytest --quiet -p no:cacheprovider "$checkout/clients/python/tests"
	example python | without_go "$work/venv/bin/python" -

	python -m venv --system-site-packages --without-pip "$work/venv-git"
	"$work/venv-git/bin/python" -m pip install --quiet --no-index --no-deps --no-build-isolation --no-cache-dir \
		"git+$(git_url)#subdirectory=clients/python"
	example python | without_go "$work/venv-git/bin/python" - >/dev/null
}

check_r() {
	mkdir -p "$work/building" "$work/library" "$work/locales"
	(
		cd "$work"
		# One test needs a decimal comma, and is skipped without this locale.
		if localedef -i de_DE -f ISO-8859-1 locales/de_DE; then export LOCPATH=$work/locales:/usr/lib/locale; fi
		export CRVSIM_SOURCE=$checkout
		R CMD build "$checkout/clients/r"
		R CMD INSTALL --build --library=building crvsim_*[0-9].tar.gz
		# With no repository to ask, R CMD check stays off the network.
		mkdir -p repository/src/contrib && touch repository/src/contrib/PACKAGES
		echo "options(repos = c(CRAN = 'file://$work/repository'))" >profile.R
		R_PROFILE_USER=$work/profile.R R CMD check --no-manual crvsim_*[0-9].tar.gz | tee check.log
		if grep -qE '^Status:.*(WARNING|ERROR)' check.log; then exit 1; fi
	)
	without_go R CMD INSTALL --library=library "$work"/crvsim_*_R_*.tar.gz
	export R_LIBS=$work/library
	example r | without_go Rscript -

	mkdir "$work/library-git"
	env -u CRVSIM_SOURCE R_PROFILE_USER="$work/profile.R" Rscript -e 'to <- commandArgs(TRUE)' \
		-e 'remotes::install_git(to[1], subdir = "clients/r", lib = to[2], dependencies = FALSE, force = TRUE)' \
		"$(git_url)" "$work/library-git"
	example r | R_LIBS=$work/library-git without_go Rscript - >/dev/null
	Rscript -e 'lints <- lintr::lint_package("clients/r"); print(lints); quit(status = length(lints) > 0)'
}

tools=${CRVSIM_TOOLS:-}
[ -n "$tools" ] || install_tools
export PATH=$tools/bin:$PATH PYTHONDONTWRITEBYTECODE=1
unset CRVSIM_VALIDATE
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/docs" && cp docs/trees.csv "$work/docs" # the examples read it
[ $# -gt 0 ] || set -- python r
for language; do
	"check_$language"
done
