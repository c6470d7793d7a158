#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. ROOT is for trying it in another folder.
set -euo pipefail
umask 022
folder=${ROOT:-}/autograder
home=${ROOT:-}/opt/mlcourse

if [[ $(/sbin/ldconfig -p) != *libseccomp.so.2* ]] || ! command -v uv >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y libseccomp2 python3-venv
    /usr/bin/python3 -m venv "$home/installer"
    "$home/installer/bin/python" -m pip install --quiet uv
    PATH=$home/installer/bin:$PATH
fi

# Gradescope needs its own python3 left alone. Where that is not 3.11, uv fetches one. It must lie
# outside /root, because student code may run as an unprivileged user.
uv=$(command -v uv)
PATH=/usr/bin:/bin UV_PYTHON_INSTALL_DIR=$home/python "$uv" venv --python 3.11 "$home/venv"
"$uv" pip install --no-cache --python "$home/venv/bin/python" -r "$folder/source/requirements.txt"
cp -r "$folder/source/lib" "$home/"
chmod -R a+rX "$home/lib"

# The tests and solutions are in these two, and nowhere else.
chmod go= "$folder"
if [[ -e ${ROOT:-}/tmp/autograder.zip ]]; then chmod go= "${ROOT:-}/tmp/autograder.zip"; fi

cd "$home/lib"
OPENBLAS_NUM_THREADS=1 "$home/venv/bin/python" -m autograder.gradescope.run prove "$folder"
