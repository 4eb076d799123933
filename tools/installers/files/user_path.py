"""`add FOLDER` or `remove FOLDER`, on the user's PATH. NSIS cannot do it, since it cuts strings at 1,024 characters."""

import ntpath
import sys
import winreg

assert sys.platform == "win32"
action, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    others = [entry for entry in path.split(";") if entry and ntpath.normcase(entry) != ntpath.normcase(folder)]
    winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if action == "add" else others))
