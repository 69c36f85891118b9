import { IsInt, IsString, Min, MinLength } from 'class-validator';

export class RefundDto {
  @IsInt()
  orderId!: number;

  /** How much to pay back. */
  @IsInt()
  @Min(1)
  cents!: number;

  @IsString()
  @MinLength(3)
  reason!: string;
}
