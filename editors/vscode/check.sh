#!/bin/sh
# Lints and type-checks the extension, and packages it as renderlint.vsix. Needs Node.js and npm.
set -eu
cd "$(dirname "$0")"

if grep -n '"resolved":' package-lock.json; then
	echo "package-lock.json must name no registry; run npm install here to rewrite it" >&2
	exit 1
fi
npm ci --ignore-scripts --no-audit --no-fund
npm run lint
npm run typecheck
npm run package
