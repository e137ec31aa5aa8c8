@echo off
rem Runs the tests on Windows. `--all` adds the slow ones, and other arguments go to pytest.
setlocal
cd /d "%~dp0"
call scripts\install.cmd dev
if errorlevel 1 exit /b 1
rem Many tests start a process, and each would compile all our Python again.
set PYTHONDONTWRITEBYTECODE=
.venv\Scripts\python.exe -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal %*
