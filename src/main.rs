fn main() -> std::process::ExitCode {
    outflank::run()
}
