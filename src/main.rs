fn main() -> std::process::ExitCode {
    outflank::run(wild::args_os().collect()).into()
}
