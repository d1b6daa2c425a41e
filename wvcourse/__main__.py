from wvcourse.cli import main

main(prog_name="wvcourse")
