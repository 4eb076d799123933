"""Files and folders for the user alone: by mode on POSIX, by access list on Windows."""

import os
import stat
import sys
from pathlib import Path

from protocol.errors import IcodeError

_REMEDY = (
    "Choose a private folder on a filesystem that keeps permissions, through ICODE_HOME, ICODE_HOST_DIR or "
    "ICODE_HOST_SOCKET."
)

if sys.platform == "win32":
    import ntsecuritycon
    import pywintypes
    import win32api
    import win32security as security

    # The system and the administrators, who can read anything anyway, and two names for a file's owner.
    _HARMLESS = {"S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"}

    def restrict(path: Path, mode: int) -> None:
        """Replaces the access list, inherited entries too. What is made in a folder later inherits the new one."""
        inherited = "OICI" if path.is_dir() else ""
        wanted = security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            f"D:(A;{inherited};FA;;;{_user()})", security.SDDL_REVISION_1
        )
        parts = security.DACL_SECURITY_INFORMATION | security.PROTECTED_DACL_SECURITY_INFORMATION
        try:
            security.SetNamedSecurityInfo(
                str(path), security.SE_FILE_OBJECT, parts, None, None, wanted.GetSecurityDescriptorDacl(), None
            )
        except pywintypes.error as error:
            raise IcodeError("INSECURE_PATH", f"{path} cannot be made private: {error.strerror}", _REMEDY) from None

    def require_private(path: Path, mode: int) -> None:
        """A FAT drive keeps no list, and no list means everyone."""
        parts = security.OWNER_SECURITY_INFORMATION | security.DACL_SECURITY_INFORMATION
        found = security.GetNamedSecurityInfo(str(path), security.SE_FILE_OBJECT, parts)
        if (entries := found.GetSecurityDescriptorDacl()) is None:
            raise IcodeError("INSECURE_PATH", f"{path} is open to everyone.", _REMEDY)
        admitted = [found.GetSecurityDescriptorOwner()] + [
            entry[-1]
            for entry in map(entries.GetAce, range(entries.GetAceCount()))
            if entry[0][0] == ntsecuritycon.ACCESS_ALLOWED_ACE_TYPE
        ]
        if others := set(map(security.ConvertSidToStringSid, admitted)) - _HARMLESS - {_user()}:
            raise IcodeError("INSECURE_PATH", f"{path} is open to {', '.join(sorted(others))}.", _REMEDY)

    def _user() -> str:
        token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
        return security.ConvertSidToStringSid(security.GetTokenInformation(token, security.TokenUser)[0])

else:

    def restrict(path: Path, mode: int) -> None:
        """Leaves alone a link, and what is somebody else's."""
        if not path.is_symlink() and path.stat().st_uid == os.getuid():
            path.chmod(mode)

    def require_private(path: Path, mode: int) -> None:
        """Some filesystems, such as a Windows drive in WSL, accept chmod and ignore it."""
        found = path.stat()
        if stat.S_IMODE(found.st_mode) & 0o777 != mode or found.st_uid != os.getuid():
            raise IcodeError(
                "INSECURE_PATH",
                f"{path} must belong to you with mode {mode:04o}, but has mode {stat.S_IMODE(found.st_mode):04o} "
                f"and owner {found.st_uid}.",
                _REMEDY,
            )
