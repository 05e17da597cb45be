from train.evidence_reader.build import main

main()
