; Installs iCode for one user. Windows locks the files of a running program, and agents may be running during an
; upgrade. So each version has a folder of its own, and bin\ holds launchers that lead to the newest.
Target amd64-unicode
SetCompressor /SOLID ${COMPRESSOR}
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define FOLDER "$INSTDIR\versions\${VERSION}"
!define REGISTRATION "Software\Microsoft\Windows\CurrentVersion\Uninstall\iCode"
!define STOP_FIRST "Close its window and run $\"icode stop --all$\", which also ends your agents. Then try again."

Name "iCode ${VERSION}"
OutFile icode-setup.exe
InstallDir "$LOCALAPPDATA\Programs\iCode"
RequestExecutionLevel user
ManifestDPIAware true

!define MUI_ICON icode.ico
!define MUI_UNICON icode.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\bin\icodew.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Sets the error flag if a process runs from this version's folder: a running program cannot be opened for writing.
!macro ProbeInUse folder
    ClearErrors
    ${If} ${FileExists} "${folder}\python.exe"
        FileOpen $9 "${folder}\python.exe" a
        ${IfNot} ${Errors}
            FileClose $9
        ${Else}
            SetErrors
        ${EndIf}
    ${EndIf}
!macroend

; Inserts a macro for each installed version's folder. With /D=, versions\ may hold another program's folders too.
!macro EachVersion action
    FindFirst $0 $1 "$INSTDIR\versions\*"
    ${DoWhile} $1 != ""
        ${If} $1 != "."
        ${AndIf} $1 != ".."
        ${AndIf} ${FileExists} "$INSTDIR\versions\$1\user_path.py"
            !insertmacro ${action} "$INSTDIR\versions\$1"
        ${EndIf}
        FindNext $0 $1
    ${Loop}
    FindClose $0
!macroend

!macro RefuseIfInUse folder
    !insertmacro ProbeInUse "${folder}"
    ${If} ${Errors}
        MessageBox MB_ICONEXCLAMATION "iCode is running. ${STOP_FIRST}" /SD IDOK
        Abort "iCode is running."
    ${EndIf}
!macroend

!macro RemoveUnlessInUse folder
    !insertmacro ProbeInUse "${folder}"
    ${IfNot} ${Errors}
        RMDir /r "${folder}"
    ${EndIf}
!macroend

; A launcher that is running cannot be replaced, but it can be renamed.
!macro MoveAside launcher
    GetTempFileName $0 "$INSTDIR\bin"
    Delete $0
    Rename "$INSTDIR\bin\${launcher}" $0
!macroend

!macro ChangePath action
    nsExec::ExecToLog '"${FOLDER}\python.exe" "${FOLDER}\user_path.py" ${action} "$INSTDIR\bin"'
    Pop $0
    ${If} $0 != 0
        MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed. Please ${action} $INSTDIR\bin." /SD IDOK
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
!macroend

Section
    !insertmacro RefuseIfInUse "${FOLDER}"
    !insertmacro EachVersion RemoveUnlessInUse
    SetOutPath "${FOLDER}"
    File /r "folder\*"

    SetOutPath "$INSTDIR\bin"
    !insertmacro MoveAside icode.exe
    !insertmacro MoveAside icodew.exe
    Delete "$INSTDIR\bin\*.tmp"
    File icode.exe icodew.exe icode.ico
    !insertmacro ChangePath add

    SetOutPath "$PROFILE" ; the shortcut's working folder
    CreateShortcut "$SMPROGRAMS\iCode.lnk" "$INSTDIR\bin\icodew.exe" "" "$INSTDIR\bin\icode.ico"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${REGISTRATION}" DisplayName iCode
    WriteRegStr HKCU "${REGISTRATION}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRATION}" DisplayIcon "$INSTDIR\bin\icode.ico"
    WriteRegStr HKCU "${REGISTRATION}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${REGISTRATION}" NoModify 1
    WriteRegDWORD HKCU "${REGISTRATION}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro EachVersion RefuseIfInUse
    !insertmacro ChangePath remove
    !insertmacro EachVersion RemoveUnlessInUse
    Delete "$INSTDIR\bin\icode.exe"
    Delete "$INSTDIR\bin\icodew.exe"
    Delete "$INSTDIR\bin\icode.ico"
    Delete "$INSTDIR\bin\*.tmp"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR\versions"
    RMDir "$INSTDIR\bin"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\iCode.lnk"
    DeleteRegKey HKCU "${REGISTRATION}"
SectionEnd
