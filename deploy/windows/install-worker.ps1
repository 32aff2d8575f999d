# Starts `drop7 worker` at boot, with this account's stored join code. Run it as an administrator.
$ErrorActionPreference = 'Stop'
$program = (Get-Command drop7.exe).Source

# Naming the folder finds the code even before the account's profile is loaded.
$command = "/c set `"DROP7_CONFIG_DIR=$env:APPDATA\drop7`" && `"$program`" worker"
$task = @{
    TaskName  = 'drop7 worker'
    Action    = New-ScheduledTaskAction -Execute 'cmd.exe' -Argument $command
    # The scheduler restarts only a task that failed to launch, so this one is tried every minute.
    Trigger   = (New-ScheduledTaskTrigger -AtStartup),
        (New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 1))
    Principal = New-ScheduledTaskPrincipal -UserId "$env:USERDOMAIN\$env:USERNAME" -LogonType S4U
    Settings  = New-ScheduledTaskSettingsSet -ExecutionTimeLimit 0 -MultipleInstances IgnoreNew `
        -StartWhenAvailable -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries
}
Register-ScheduledTask @task -Force | Start-ScheduledTask
New-NetFirewallRule -DisplayName 'drop7 worker' -Program $program -Direction Inbound -Profile Private -Action Allow
