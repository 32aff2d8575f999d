# `dist generate` copies these steps into the release workflow.
- name: Check that the installers will download from this repository
  shell: bash
  run: grep -F "https://github.com/$GITHUB_REPOSITORY\"" cli/Cargo.toml
