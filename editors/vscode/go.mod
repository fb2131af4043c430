// This keeps Go from taking files under node_modules for packages of renderlint.
module renderlint/editors/vscode
