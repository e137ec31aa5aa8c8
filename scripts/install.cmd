@echo off
rem Runs install.py with whichever Python this computer has.
python --version >nul 2>&1
if errorlevel 1 (py -3 "%~dp0install.py" %*) else (python "%~dp0install.py" %*)
