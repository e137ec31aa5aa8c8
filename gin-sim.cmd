@echo off
rem Runs gin-sim from this clone on Windows, with no set-up by hand.
setlocal
call "%~dp0scripts\install.cmd"
if errorlevel 1 exit /b 1
set "GIN_SIM_SCRIPT=%~f0"
"%~dp0.venv\Scripts\python.exe" -P -m gin_sim %*
