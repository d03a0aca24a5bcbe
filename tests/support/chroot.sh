# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
# For the scripts that use another Debian system, in a folder. Both functions need root.

# make_system RELEASE FOLDER, from the mirror that apt uses here.
make_system() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase "$1" "$2" "$mirror"
}

# run_in_system FOLDER SOURCE COMMAND...; the folder SOURCE, unless it is empty, appears as /weft.
#
# The mounts are in a namespace of their own, so they end with the command. perf leaves that
# namespace and comes back, which would undo a mere chroot.
run_in_system() {
  # shellcheck disable=SC2016
  unshare --mount sh -ec 'mount --bind "$1" "$1"; cd "$1"
    [ -z "$2" ] || { mkdir -p weft; mount --bind -o ro "$2" weft; }
    shift 2
    mount -t proc proc proc; mount -t sysfs -o ro sys sys; mount -t tmpfs shm dev/shm
    mount -t tracefs tracefs sys/kernel/tracing || true
    mount -t devpts -o newinstance,ptmxmode=666 pts dev/pts
    pivot_root . mnt; cd /; umount --lazy mnt
    exec env -i HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"' - "$@"
}
