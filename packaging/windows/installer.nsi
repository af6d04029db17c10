; build-windows defines TARGET, VERSION, FROZEN, ICON, REMOVALS and OUT.
Target ${TARGET}
!ifdef QUICK
  SetCompress off
!else
  SetCompressor /SOLID lzma
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WinVer.nsh
!include x64.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\IrisDesk"
!define WINDOW "$INSTDIR\irisdesk-window.exe"

Name "IrisDesk"
BrandingText "IrisDesk ${VERSION}"
OutFile "${OUT}"
RequestExecutionLevel admin
ManifestDPIAware true
AllowSkipFiles off
InstallDir "$PROGRAMFILES64\IrisDesk"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "IrisDesk"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "IrisDesk installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The IrisDesk contributors"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_LICENSEPAGE_TEXT_TOP "The bundled models are for research only."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "IrisDesk will be removed from this folder. Galleries, backups and settings stay."
!insertmacro MUI_PAGE_LICENSE "${FROZEN}\TERMS.txt"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
; It does not offer to start the program, which would run as the administrator and use that user's gallery.
!define MUI_FINISHPAGE_TEXT "IrisDesk is in the Start menu. The irisdesk command works in any new terminal."
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Stop message
  MessageBox MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; Windows does not let a running program's file be opened for writing.
!macro RequireClosed program
  ${If} ${FileExists} "${program}"
    ClearErrors
    FileOpen $9 "${program}" a
    ${If} ${Errors}
      !insertmacro Stop "IrisDesk is running. Close it for every user, then try again."
    ${EndIf}
    FileClose $9
  ${EndIf}
!macroend

!macro EditPath action
  ExecWait '"${WINDOW}" ${action}'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Var Previous

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    !insertmacro Stop "IrisDesk needs 64-bit Windows 10 or later."
  ${EndIf}
  SetRegView 64
  SetShellVarContext all
  ReadRegStr $Previous HKLM "${KEY}" InstallLocation
  ${If} $Previous != ""
    !insertmacro RequireClosed "$Previous\irisdesk.exe"
    !insertmacro RequireClosed "$Previous\irisdesk-window.exe"
    ${If} $INSTDIR == "$PROGRAMFILES64\IrisDesk"
      StrCpy $INSTDIR $Previous
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  ; Only the old version knows its own files.
  ${If} $Previous != ""
  ${AndIf} ${FileExists} "$Previous\uninstall.exe"
    ClearErrors
    ExecWait '"$Previous\uninstall.exe" /S _?=$Previous' $0
    ${If} ${Errors}
    ${OrIf} $0 != 0
      !insertmacro Stop "The installed version could not be removed. Close IrisDesk, then try again."
    ${EndIf}
    Delete "$Previous\uninstall.exe"
    RMDir $Previous
  ${EndIf}

  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\uninstall.exe"
  File /r "${FROZEN}\*"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\IrisDesk.lnk" "${WINDOW}"
  !insertmacro EditPath --add-to-path

  WriteRegStr HKLM "${KEY}" DisplayName "IrisDesk"
  WriteRegStr HKLM "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKLM "${KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKLM "${KEY}" Publisher "The IrisDesk contributors"
  WriteRegStr HKLM "${KEY}" InstallLocation $INSTDIR
  WriteRegStr HKLM "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKLM "${KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKLM "${KEY}" NoModify 1
  WriteRegDWORD HKLM "${KEY}" NoRepair 1
  ${GetSize} "$INSTDIR\_internal" "/S=0K" $0 $1 $2
  WriteRegDWORD HKLM "${KEY}" EstimatedSize $0
SectionEnd

Function un.onInit
  SetRegView 64
  SetShellVarContext all
  !insertmacro RequireClosed "$INSTDIR\irisdesk.exe"
  !insertmacro RequireClosed "${WINDOW}"
FunctionEnd

Section Uninstall
  !insertmacro EditPath --remove-from-path
  Delete "$SMPROGRAMS\IrisDesk.lnk"
  ; File by file, so that a gallery survives even inside the program's folder.
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  DeleteRegKey HKLM "${KEY}"
SectionEnd
